<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Neural network</title>
  <body>
    <p>A <em>neural network</em> is a <link href="../computing/machine-learning.xml">machine learning</link> model built from many simple units arranged in layers. Each unit takes a weighted sum of its inputs and passes it through a nonlinear function. The design was loosely inspired by nerve cells.</p>
    <sec>
      <title>Training</title>
      <p>Training begins with random weights. A loss function measures how far the outputs are from the desired answers, and <em>backpropagation</em> uses the chain rule to find how each weight affects that loss. Gradient descent then moves all the weights a small step in the direction that lowers it. The cycle is repeated over many small batches of training data.</p>
      <sec>
        <title>Regularisation</title>
        <p>Large networks are capable of overfitting. Remedies include shrinking the weights, switching off random units during training, and stopping when the error on held-back examples no longer falls.</p>
      </sec>
    </sec>
    <sec>
      <title>Architectures</title>
      <list>
        <item>Convolutional networks slide small filters across an image.</item>
        <item>Recurrent networks carry a state from one item of a sequence to the next.</item>
        <item>Transformers use attention to relate the parts of an input, and underlie most large <link href="../computing/language-model.xml">language models</link>.</item>
      </list>
    </sec>
    <sec>
      <title>History</title>
      <p>Frank Rosenblatt described the perceptron in the late 1950s. Around the turn of the century many researchers preferred the <link href="../computing/support-vector-machine.xml">support vector machine</link> and the kernel trick, which were easier to analyse. Networks with many layers, known as <em>deep learning</em>, took the lead in image recognition in 2012, helped by graphics processors and large sets of labelled pictures. They have since spread to speech, translation and <link href="../computing/information-retrieval.xml">information retrieval</link>.</p>
    </sec>
  </body>
</article>

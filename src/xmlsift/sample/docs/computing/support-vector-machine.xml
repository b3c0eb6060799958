<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Support vector machine</title>
  <body>
    <p>A <em>support vector machine</em> is a model for supervised learning that separates two classes with as wide a gap as possible. Corinna Cortes and Vladimir Vapnik published its usual form in 1995, and it became a standard tool of <link href="../computing/machine-learning.xml">machine learning</link>.</p>
    <sec>
      <title>The margin</title>
      <p>Many flat boundaries may divide the same training data. The support vector machine chooses the one that lies farthest from the nearest examples, a distance called the <em>margin</em>. Those nearest examples are the support vectors, and the others could be removed without changing the result. Finding the maximum margin is a convex problem, so training cannot be trapped in a poor local optimum.</p>
      <sec>
        <title>Soft margin</title>
        <p>Real classes often overlap. A soft margin lets some examples fall inside the gap or on the wrong side, at a price set by a parameter called C. A lower price gives a wider margin and can reduce overfitting. The value is normally chosen by cross-validation.</p>
      </sec>
    </sec>
    <sec>
      <title>Nonlinear boundaries</title>
      <p>Training can be written in terms of inner products alone. The <link href="../computing/kernel-method.xml">kernel trick</link> therefore applies: putting a kernel function in their place gives a boundary that is flat in a larger feature space but curved in the original one.</p>
    </sec>
    <sec>
      <title>Uses</title>
      <p>Linear support vector machines work well in <link href="../computing/text-classification.xml">text classification</link>, where documents in the <link href="../computing/vector-space-model.xml">vector space model</link> have many thousands of features. They were also widely used to read handwriting, a task now usually given to a <link href="../computing/neural-network.xml">neural network</link>.</p>
    </sec>
  </body>
</article>

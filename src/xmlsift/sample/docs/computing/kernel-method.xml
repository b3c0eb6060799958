<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Kernel method</title>
  <body>
    <p>A <em>kernel method</em> is a <link href="../computing/machine-learning.xml">machine learning</link> algorithm that sees its examples only through a function measuring the similarity of two of them. The best-known example is the <link href="../computing/support-vector-machine.xml">support vector machine</link>, but the family also includes methods for regression and <link href="../computing/cluster-analysis.xml">cluster analysis</link>.</p>
    <sec>
      <title>The kernel trick</title>
      <p>The <em>kernel trick</em> lets a linear algorithm learn a nonlinear pattern. Points that no straight line can separate may become separable after they are mapped into a feature space with more dimensions. Computing that map could be very costly. If the algorithm needs only inner products, however, each one can be replaced by a kernel function that gives the inner product in the feature space directly.</p>
      <p>For example, squaring the inner product of two vectors gives the same number as listing all ordered products of two coordinates for each vector and taking the inner product of those lists. With the kernel trick the lists are never built, so the feature space may even have infinitely many dimensions.</p>
    </sec>
    <sec>
      <title>Common kernels</title>
      <p>A valid kernel function must be symmetric and positive semidefinite.</p>
      <list>
        <item>The linear kernel is the ordinary inner product, often sufficient for <link href="../computing/text-classification.xml">text classification</link>.</item>
        <item>The polynomial kernel captures interactions among features.</item>
        <item>The Gaussian kernel falls smoothly towards zero as two points move apart.</item>
      </list>
    </sec>
    <sec>
      <title>Cost</title>
      <p>The table of similarities grows with the square of the number of examples. For very large sets of training data, practitioners approximate the table or turn to a <link href="../computing/neural-network.xml">neural network</link>.</p>
    </sec>
  </body>
</article>

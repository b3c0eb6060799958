"""The kinds of landmark: the stretches of a readable text that hits are shown by. Kernels get these through setup.py.

Each is found by its *key*, which is its own start unless said otherwise.
"""

TITLE = 0  # and then the subtitle
FURNITURE = 1  # credits or navigation
BODY = 2  # from the first to the last of some words that are no front or back matter
LINES = 3  # code and rows, which lose their meaning without their line ends
ROW_CONTEXT = 4  # a caption or a row of column heads. The key is the first row that it goes with
TERMS = 5  # the key is the definition that follows them
KINDS = 6

import numpy as np
a = np.ones(n)

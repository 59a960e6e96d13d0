"""The encoder's two convolutions on a CPU, from bytes to the second ELU and back to the weights' gradients.

PyTorch's operators spend more time moving these narrow maps through memory than multiplying. Here each image goes
through both layers while it is in the cache, about twice as fast. Other devices use PyTorch's, and tests tie the two.
"""

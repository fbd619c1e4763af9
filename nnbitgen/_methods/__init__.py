"""The methods that users call: arguments, broadcasting, threads and the check against NumPy.

They may import `_stream`, `_samplers`, and `NeuralBitGen` from `generators`.
"""

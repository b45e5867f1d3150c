"""Spring bones: secondary motion for hair, tails and cloth strips."""

"""The reference answers. Each task is worded here, and nowhere else."""

"""What a plan shows of the instances in the code."""

"""What the files declare, before anything is evaluated."""

"""What the files hold that must stay where it is."""

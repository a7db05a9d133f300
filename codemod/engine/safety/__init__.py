"""The checks that every fix passes, whichever rule made it."""

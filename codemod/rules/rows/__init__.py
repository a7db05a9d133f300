"""Rules of the form "when this holds, ignore these paths", as rows of data."""

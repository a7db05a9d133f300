"""Questions about a whole project: instances, consumers, readers and the effect of an edit."""

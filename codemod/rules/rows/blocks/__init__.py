"""The actions that rewrite a block as it is written, whether or not it has an instance."""

"""The recoverer on a pretrained encoder."""

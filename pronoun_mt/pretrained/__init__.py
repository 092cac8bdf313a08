"""Pretrained encoders from the hub, and the adapters that we train on them."""

"""The networks that score slots, and the bundles that store them."""

"""What a tree is: schema, settings, node arrays and branch conditions."""

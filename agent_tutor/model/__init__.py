"""The model layer's newer parts. Like all of that layer, they load in a browser."""

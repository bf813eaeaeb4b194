"""Scripts, replies and traces as data. Nothing here needs a socket, so a browser can load it."""

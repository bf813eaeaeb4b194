"""The host layer's newer parts: what needs processes or sockets."""

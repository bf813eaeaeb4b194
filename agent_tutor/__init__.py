"""The reader's companion. It starts the chapters as processes, and never imports them."""

"""The exercises themselves: one module for each chapter and extra, under its short name."""

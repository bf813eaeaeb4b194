# This file is at the root so that pytest knows --impl before it takes the value for a test path.
pytest_plugins = ["tests.grader.plugin"]

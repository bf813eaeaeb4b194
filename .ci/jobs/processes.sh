# The suite runs most tests inside pytest. Here each program passes `core` in a process of its own,
# and answers one question from a cold start, with nothing imported beforehand.
python -m pytest -q -p no:cacheprovider --jobs 1 -m core --fork tests/test_ch0*.py
python -m pytest -q -p no:cacheprovider --jobs 1 -m core --spawn -k named_model tests/test_ch0*.py

"""Steps, such as `deal 2; give stunned`, are what a row does."""

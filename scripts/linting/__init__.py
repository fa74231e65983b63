"""The parts of scripts/lint. Paths are relative to the root of the checkout, which is the working directory."""

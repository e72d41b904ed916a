"""What every layer uses: errors, limits, matching typed names, and dice notation."""

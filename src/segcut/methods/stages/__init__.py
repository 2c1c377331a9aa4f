"""The stages of `segment`: a coarse mask from each kind of prompt, sharpening, and corrections."""

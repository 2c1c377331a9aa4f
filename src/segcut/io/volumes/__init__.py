"""Volumes: NIfTI, NRRD, TIFF stacks and folders of frames."""

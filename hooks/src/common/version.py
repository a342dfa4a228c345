"""The release that these scripts belong to."""

VERSION = "3.0.0"

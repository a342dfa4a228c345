"""The release that these scripts belong to."""

VERSION = "2.0.0"

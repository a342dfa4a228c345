"""Any other program. It may show the files that it is given, and run what follows `--`."""

OTHER_RECORDS = """
(address):
    download-run
(unknown):
    also unknown_program
*:
    # nothing more is known
"""

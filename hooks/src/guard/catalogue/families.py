"""The catalogue: every family of records."""

from __future__ import annotations

from guard.catalogue.admin import ADMIN_RECORDS
from guard.catalogue.builtins import BUILTINS_RECORDS
from guard.catalogue.clouds import CLOUDS_RECORDS
from guard.catalogue.databases import DATABASES_RECORDS
from guard.catalogue.files import FILES_RECORDS
from guard.catalogue.git import GIT_RECORDS
from guard.catalogue.hooks import HOOKS_RECORDS
from guard.catalogue.hosts import HOSTS_RECORDS
from guard.catalogue.infrastructure import INFRASTRUCTURE_RECORDS
from guard.catalogue.languages import LANGUAGES_RECORDS
from guard.catalogue.machine import MACHINE_RECORDS
from guard.catalogue.macos import MACOS_RECORDS
from guard.catalogue.network import NETWORK_RECORDS
from guard.catalogue.other import OTHER_RECORDS
from guard.catalogue.output import OUTPUT_RECORDS
from guard.catalogue.releases import RELEASES_RECORDS
from guard.catalogue.search import SEARCH_RECORDS
from guard.catalogue.secrets import SECRETS_RECORDS
from guard.catalogue.wrappers import WRAPPERS_RECORDS

# Of the headings with a wildcard, the first that fits counts.
CATALOGUE = "".join((
    BUILTINS_RECORDS, OUTPUT_RECORDS, WRAPPERS_RECORDS, HOSTS_RECORDS, LANGUAGES_RECORDS, FILES_RECORDS, SEARCH_RECORDS,
    GIT_RECORDS, NETWORK_RECORDS, SECRETS_RECORDS, MACHINE_RECORDS, HOOKS_RECORDS, INFRASTRUCTURE_RECORDS,
    DATABASES_RECORDS, CLOUDS_RECORDS, RELEASES_RECORDS, MACOS_RECORDS, ADMIN_RECORDS, OTHER_RECORDS,
))  # fmt: skip

"""Releases."""

RELEASES_RECORDS = """
lerna:
    workspace --scope
    publish if publish
    git-push if version !--no-push|--no-git-tag-version
    run:
        handler package_script
        all-workspaces
jsr changeset flit maturin vsce ovsx:
    dry-run --dry-run
    publish if publish
twine setup.py:
    publish if ... upload
nuget buf choco:
    publish if push
pod:
    publish if trunk push
dart flutter:
    dry-run --dry-run
    publish if pub publish
goreleaser:
    publish if release !--snapshot !--skip=*publish*
semantic-release release-it|release-it.js np gh-pages surge publish-module publish-script:
    dry-run --dry-run
    publish
cap:
    publish if * deploy
func:
    publish if azure functionapp publish
nx:
    dry-run -d --dry-run
    publish if release !--skip-publish
docusaurus:
    publish if deploy
electron-builder:
    takes -p --publish
    publish if -p|--publish=always
mkdocs:
    publish if gh-deploy
eas:
    publish if submit|update
"""

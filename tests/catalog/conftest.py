"""What the catalog's tests share."""

from tests.operations.conftest import office as office

import pytest

from scheduler.core.passwords import without_passwords


@pytest.mark.parametrize(
    "text",
    [
        "psql postgresql://me:SECRET@db/orders",
        "jdbc:sqlserver://db;user=me;Password=SECRET;encrypt=true",
        "curl 'https://host/rates?day=1&api_key=SECRET&format=csv'",
        "https://host/a.csv?X-Amz-Expires=60&X-Amz-Signature=SECRET",
        "https://host/a.csv?sv=2024&sig=SECRET",
        "https://host/rates?access_token=SECRET",
        "https://host/rates?subscription-key=SECRET&auth_key=SECRET",
        "https://host/rates?user=me&pass=SECRET&db_pwd=SECRET&passphrase=SECRET",
    ],
)
def test_a_secret_in_an_address_is_hidden(text):
    assert without_passwords(text) == text.replace("SECRET", "***")


@pytest.mark.parametrize(
    "text",
    [
        'curl "https://host/rates?api_key=$KEY"',
        "https://host/orders?sort_key=day&design=flat",
        "awk '{n=1;key=$1}' raw &&key=2",
        "https://host:8080/me@example.org",
    ],
)
def test_what_only_looks_like_one_stays(text):
    assert without_passwords(text) == text

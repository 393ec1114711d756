def parse_cron(text: str) -> str:
    return text


def parse_zone(text: str) -> str:
    return text

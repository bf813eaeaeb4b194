"""Setting up the SDK's client: the address, the key, the headers, the proxy and the time limit."""

import ipaddress
import os
import ssl
from typing import Any
from urllib.parse import SplitResult, parse_qsl, urlsplit

import openai

from agent_kit.env_file import BadSettings
from agent_kit.settings import ENVIRONMENT, KEY, URL, Settings

_DEFAULT_TIMEOUT = 600  # seconds. A local model can be this slow.
_CONNECT_TIMEOUT = 10  # seconds


def connect(settings: Settings) -> openai.OpenAI:
    url = urlsplit(settings.values[URL])
    seconds = float(settings.values.get("OPENAI_TIMEOUT", _DEFAULT_TIMEOUT))
    try:
        return openai.OpenAI(
            base_url=settings.values[URL].partition("?")[0],
            api_key=settings.values[KEY],
            default_query=dict(parse_qsl(url.query)),  # such as ?api-version=1
            default_headers=_headers(settings),
            timeout=openai.Timeout(seconds, connect=min(seconds, _CONNECT_TIMEOUT)),
            max_retries=0,  # the SDK retries in silence, even after a timeout; see retries.py
            http_client=_http_client(url),
        )
    except Exception as error:
        cause = settings.secrets.hide(str(error))
        raise BadSettings(f"Check OPENAI_BASE_URL and your proxy settings: {cause}") from None


def _headers(settings: Settings) -> dict[str, Any]:
    """The SDK adds headers from the environment. Like the key, they are only for the URL there."""
    if settings.sources[URL] == ENVIRONMENT:
        return {}
    names = ["OpenAI-Organization", "OpenAI-Project"]
    for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"):
        names.append(line.partition(":")[0].strip())

    headers: dict[str, Any] = {}
    for name in names:
        if name.lower() == "authorization":
            headers[name] = f"Bearer {settings.values[KEY]}"
        elif name:
            headers[name] = openai.Omit()  # tells the SDK to leave this header out
    return headers


def _http_client(url: SplitResult) -> Any:
    if not _is_this_machine(url.hostname or ""):
        return openai.DefaultHttpxClient()
    # A proxy cannot reach a server on your own machine. trust_env=False ignores HTTP_PROXY and
    # the like. It ignores SSL_CERT_FILE too, so Python's own context has to read that.
    if url.scheme == "https":
        return openai.DefaultHttpxClient(trust_env=False, verify=ssl.create_default_context())
    return openai.DefaultHttpxClient(trust_env=False)


def _is_this_machine(host: str) -> bool:
    """True for localhost, 127.0.0.1, ::1, and the 0.0.0.0 that servers print when they start."""
    name = host.removesuffix(".")
    if name == "localhost" or name.endswith(".localhost"):
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        # It is a name, or a short form that ipaddress does not take, such as 127.1.
        return name.startswith("127.") and name.replace(".", "").isdecimal()
    return address.is_loopback or address.is_unspecified

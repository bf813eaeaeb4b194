"""Calls the server that is named with the official MCP client, in each revision."""

import asyncio
import sys

from mcp import Client, StdioServerParameters


async def main() -> None:
    for mode in ["auto", "legacy"]:
        server = StdioServerParameters(command=sys.executable, args=[sys.argv[1]])
        async with Client(server, mode=mode) as client:
            names = [tool.name for tool in (await client.list_tools()).tools]
            result = await client.call_tool("get_weather", {"city": "Beijing"})
            print(client.protocol_version, names, result.content[0].text)


asyncio.run(main())

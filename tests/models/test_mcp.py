"""The SDK's own client, against `search mcp`."""

import json
import sys

import anyio
from mcp import Client, StdioServerParameters

from xmlsift import mcp_server


def talk(server, conversation):
    async def run():
        async with Client(server) as client:
            await conversation(client)

    anyio.run(run)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return result.content[0].text if result.is_error else json.loads(result.content[0].text)


def test_a_client_lists_and_calls_the_tools(sample_index):
    async def conversation(client):
        tools = (await client.list_tools()).tools
        assert {tool.name: tool.annotations.read_only_hint for tool in tools} == dict.fromkeys(
            ["search", "read", "count"], True
        )
        hit = (await call(client, "search", query="olive oil grades", k=1))["hits"][0]
        assert (hit["doc"], hit["headings"]) == ("olive-oil", ["Production", "Grades"])
        assert "Extra virgin" in (await call(client, "read", doc=hit["doc"], path=hit["path"]))["text"]
        assert (await call(client, "count", query="olive"))["matches"] == sample_index.count("olive").matches
        assert (await call(client, "count", query="olive", by="doc"))["values"][0]["value"] == "olive-oil"
        assert "no document 'absent'" in await call(client, "read", doc="absent")

    arguments = ["-m", "xmlsift", "mcp", "--index", str(sample_index.folder)]
    talk(StdioServerParameters(command=sys.executable, args=arguments), conversation)


def test_replies_are_bounded_and_reading_on_gives_every_character(index_of):
    index = index_of(
        {"long": f"<doc><title>{'Long ' * 900}</title>{'<p>A needle and many other words in a line.</p>' * 3000}</doc>"}
    )

    async def conversation(client):
        assert len(str(await call(client, "search", query="needle long", k=20))) < 20 * 2500
        assert "less than or equal to 20" in await call(client, "search", query="needle", k=21)
        parts = [await call(client, "read", doc="long")]
        while parts[-1]["next"]:
            parts.append(await call(client, "read", doc="long", start=parts[-1]["next"], chars=mcp_server.MOST_CHARS))
        assert "".join(part["text"] for part in parts) == index.show("long", markdown=True) and len(parts) > 5

    talk(mcp_server.create_server(index), conversation)


def test_the_filters_of_the_server_hold_for_every_tool(sample_index):
    async def conversation(client):
        assert {hit["doc"] for hit in (await call(client, "search", query="oil star"))["hits"]} <= {"sun", "moon"}
        assert (await call(client, "count"))["documents"] == 2
        assert "no document" in await call(client, "read", doc="olive")

    talk(mcp_server.create_server(sample_index, file=["*/sun.xml", "*/moon.xml"]), conversation)

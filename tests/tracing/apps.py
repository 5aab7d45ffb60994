"""Other people's RAG apps: stock LlamaIndex and LangChain, with scripted models. Nothing here imports finrag."""

import asyncio
import json
from contextlib import contextmanager

from llama_index.core import Document, VectorStoreIndex
from llama_index.core.agent.workflow import FunctionAgent, ReActAgent
from llama_index.core.base.llms.types import ChatMessage, ChatResponse, CompletionResponse, LLMMetadata
from llama_index.core.embeddings import MockEmbedding
from llama_index.core.instrumentation import get_dispatcher
from llama_index.core.instrumentation.events.rerank import ReRankEndEvent, ReRankStartEvent
from llama_index.core.llms import CustomLLM
from llama_index.core.llms.callbacks import llm_chat_callback, llm_completion_callback
from llama_index.core.llms.function_calling import FunctionCallingLLM
from llama_index.core.llms.llm import ToolSelection
from llama_index.core.postprocessor import LLMRerank
from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.query_engine import RetrieverQueryEngine, SubQuestionQueryEngine
from llama_index.core.question_gen import LLMQuestionGenerator
from llama_index.core.retrievers import QueryFusionRetriever
from llama_index.core.tools import QueryEngineTool, RetrieverTool
from openinference.instrumentation.langchain import LangChainInstrumentor
from openinference.instrumentation.llama_index import LlamaIndexInstrumentor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tests.tracing.harbor import INCOME, QUESTION, STAFF


class ScriptedLLM(CustomLLM):
    """Gives its replies in turn, and then repeats the last."""

    replies: list[str]
    is_chat: bool = False

    @property
    def metadata(self):
        return LLMMetadata(model_name="scripted", context_window=32_000, is_chat_model=self.is_chat)

    def _next(self):
        return self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]

    @llm_completion_callback()
    def complete(self, prompt, formatted=False, **kwargs):
        return CompletionResponse(text=self._next())

    @llm_completion_callback()
    def stream_complete(self, prompt, formatted=False, **kwargs):
        reply = self._next()
        return (CompletionResponse(text=reply[: end + 1], delta=reply[end]) for end in range(len(reply)))


class ToolCallingLLM(ScriptedLLM, FunctionCallingLLM):
    """Takes a reply that starts with "search:" for a call of the tool `filings`."""

    @property
    def metadata(self):
        return LLMMetadata(model_name="scripted", is_chat_model=True, is_function_calling_model=True)

    def _prepare_chat_with_tools(self, tools, user_msg=None, chat_history=None, **kwargs):
        return {"messages": chat_history}

    @llm_chat_callback()
    async def achat(self, messages, **kwargs):
        reply = self._next()
        if reply.startswith("search:"):
            return ChatResponse(message=ChatMessage(role="assistant", additional_kwargs={"search": reply[7:]}))
        return ChatResponse(message=ChatMessage(role="assistant", content=reply))

    def get_tool_calls_from_response(self, response, **kwargs):
        query = response.message.additional_kwargs.get("search")
        return [ToolSelection(tool_id="1", tool_name="filings", tool_kwargs={"input": query})] if query else []


class DropIncome(BaseNodePostprocessor):
    rerank_events: bool = False

    def _postprocess_nodes(self, nodes, query_bundle=None):
        kept = [node for node in nodes if "Net interest income" not in node.text]
        if self.rerank_events:
            get_dispatcher().event(ReRankStartEvent(query=query_bundle, nodes=nodes, top_n=1, model_name="scripted"))
            get_dispatcher().event(ReRankEndEvent(nodes=kept))
        return kept


def index():
    metadata = {"issuer": "Harbor Quill Bancorp", "file_name": "harbor-2025.pdf"}
    pages = [Document(text=INCOME, metadata=metadata | {"page_label": "41"}), Document(text=STAFF, metadata=metadata)]
    return VectorStoreIndex.from_documents(pages, embed_model=MockEmbedding(embed_dim=4))


def engine(*replies, is_chat=False, **options):
    return index().as_query_engine(llm=ScriptedLLM(replies=list(replies), is_chat=is_chat), **options)


def sync_query(answer):
    engine(answer).query(QUESTION)


def chat_model_query(answer):
    engine(answer, is_chat=True).query(QUESTION)


def async_query(answer):
    asyncio.run(engine(answer).aquery(QUESTION))


def streaming_query(answer):
    str(engine(answer, streaming=True).query(QUESTION))


def async_streaming_query(answer):
    async def run():
        response = await engine(answer, streaming=True, is_chat=True).aquery(QUESTION)
        await response.get_response()

    asyncio.run(run())


def refine_query(answer):
    engine("A first draft says $9,999 million.", answer, response_mode="refine").query(QUESTION)


def tree_summarize_query(answer):
    engine(answer, response_mode="tree_summarize").query(QUESTION)


def fusion_query(answer):
    llm = ScriptedLLM(replies=["net interest income 2025\ninterest earned, about $9,999 million", answer])
    retriever = QueryFusionRetriever([index().as_retriever()], llm=llm, num_queries=3, use_async=False)
    RetrieverQueryEngine.from_args(retriever, llm=llm).query(QUESTION)


def filtered_query(answer):
    engine(answer, node_postprocessors=[DropIncome()]).query(QUESTION)


def reranked_query(answer):
    engine(answer, node_postprocessors=[DropIncome(rerank_events=True)]).query(QUESTION)


def model_reranked_query(answer):
    class KeepStaff(ScriptedLLM):
        @llm_completion_callback()
        def complete(self, prompt, formatted=False, **kwargs):
            return CompletionResponse(
                text=f"Doc: {1 if prompt.index(STAFF) < prompt.index(INCOME) else 2}, Relevance: 9"
            )

    engine(answer, node_postprocessors=[LLMRerank(llm=KeepStaff(replies=[]))]).query(QUESTION)


SUB_QUESTIONS = (QUESTION, "How many people did Harbor Quill employ?")


def sub_question_query(answer, use_async=False):
    plan = json.dumps({"items": [{"sub_question": question, "tool_name": "filings"} for question in SUB_QUESTIONS]})
    tool = QueryEngineTool.from_defaults(engine(answer, "It employed 7,140 people."), "filings", "Filings")
    llm = ScriptedLLM(replies=[f"```json\n{plan}\n```", answer])
    planner = LLMQuestionGenerator.from_defaults(llm=llm)
    app = SubQuestionQueryEngine.from_defaults([tool], llm, planner, verbose=False, use_async=use_async)
    app.query(QUESTION)


def async_sub_question_query(answer):
    sub_question_query(answer, use_async=True)


def context_chat(answer):
    index().as_chat_engine("context", llm=ScriptedLLM(replies=[answer], is_chat=True)).chat(QUESTION)


EARLIER_TURN = [ChatMessage(content="Hello"), ChatMessage(role="assistant", content="Income was $9,999 million.")]


def condensing_chat(answer):
    llm = ScriptedLLM(replies=[QUESTION, answer], is_chat=True)
    index().as_chat_engine("condense_plus_context", llm=llm).chat("And in 2025?", list(EARLIER_TURN))


def condense_question_chat(answer):
    llm = ScriptedLLM(replies=[QUESTION, answer])
    index().as_chat_engine("condense_question", llm=llm).chat("And in 2025?", list(EARLIER_TURN))


def streaming_chat(answer):
    chat = index().as_chat_engine("context", llm=ScriptedLLM(replies=[answer], is_chat=True))
    list(chat.stream_chat(QUESTION).response_gen)


def run_agent(agent):
    async def run():
        await agent.run(QUESTION)

    asyncio.run(run())


def react_agent(answer, searches=1):
    tool = QueryEngineTool.from_defaults(engine(answer), "filings", "Filings")
    search = f"Thought: I need a tool.\nAction: filings\nAction Input: {json.dumps({'input': QUESTION})}"
    llm = ScriptedLLM(replies=[search] * searches + [f"Thought: I guessed $9,999 million.\nAnswer: {answer}"])
    run_agent(ReActAgent(tools=[tool], llm=llm))


def function_agent(answer):
    tool = RetrieverTool.from_defaults(index().as_retriever(), name="filings", description="Filings")
    run_agent(FunctionAgent(tools=[tool], llm=ToolCallingLLM(replies=[f"search:{QUESTION}", answer]), streaming=False))


def langchain_chain(answer, chat=True, as_dict=False):
    from langchain_core.documents import Document
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.language_models import FakeListChatModel, FakeListLLM
    from langchain_core.output_parsers import StrOutputParser
    from langchain_core.prompts import ChatPromptTemplate
    from langchain_core.runnables import RunnablePassthrough
    from langchain_core.vectorstores import InMemoryVectorStore

    pages = [Document(text, metadata={"source": "harbor-2025.pdf", "page": 40}) for text in (INCOME, STAFF)]
    retriever = InMemoryVectorStore.from_documents(pages, DeterministicFakeEmbedding(size=4)).as_retriever()
    prompt = ChatPromptTemplate([("system", "Answer from this, in 150 words:\n{context}"), ("human", "{input}")])
    write = prompt | (FakeListChatModel if chat else FakeListLLM)(responses=[answer])
    if as_dict:  # The documents reach the prompt as their repr, as in many tutorials.
        search = RunnablePassthrough.assign(context=(lambda row: row["input"]) | retriever)
        search.assign(answer=write).invoke({"input": QUESTION})
    else:
        context = retriever | (lambda pages: "\n\n".join(page.page_content for page in pages))
        ({"context": context, "input": RunnablePassthrough()} | write | StrOutputParser()).invoke(QUESTION)


def langchain_completion(answer):
    langchain_chain(answer, chat=False)


def langchain_retrieval_chain(answer):
    langchain_chain(answer, as_dict=True)


@contextmanager
def instrumented():
    """Instruments both libraries the usual way, and yields the exporter that collects their spans."""
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    instrumentors = (LlamaIndexInstrumentor(), LangChainInstrumentor())
    for instrumentor in instrumentors:
        instrumentor.instrument(tracer_provider=provider)
    try:
        yield exporter
    finally:
        for instrumentor in instrumentors:
            instrumentor.uninstrument()

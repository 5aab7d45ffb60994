"""Language models, for answering and for judging. LlamaIndex is imported only when one is called."""

from finrag.models.claim_judge import ModelClaimJudge
from finrag.models.failures import ModelError, RecordingMissError
from finrag.models.judge import RelevanceJudge
from finrag.models.language_model import Model, open_model
from finrag.models.replies import Reply

__all__ = ["Model", "ModelClaimJudge", "ModelError", "RecordingMissError", "RelevanceJudge", "Reply", "open_model"]

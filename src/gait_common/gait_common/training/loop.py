"""A resumable training loop."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from gait_common.errors import GaitError
from gait_common.io.files import replacing
from gait_common.training.optimizer import make_optimizers

CHECKPOINT_SECONDS = 60.0
WARM_UP = 0.02

BatchLoss = Callable[[np.random.Generator, float], Tensor]
"""Draws a batch with the generator and gives its loss; the float is the share of the run done."""


@dataclass(frozen=True)
class Schedule:
    steps: int
    kernel_rate: float
    other_rate: float
    backbone_share: float = 1.0
    """Of those rates, for a model's `backbone`, whose start should not be trained away."""
    seed: int = 0


def training_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise GaitError("--device cuda: this build of torch sees no GPU")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def fast_arithmetic(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it. Emulated, it is slower than full precision."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=is_native)


def fit(
    model: nn.Module,
    batch_loss: BatchLoss,
    schedule: Schedule,
    checkpoint: Path,
    until: float = 1.0,
) -> None:
    """Trains to the share `until` of the schedule, going on from `checkpoint` if it exists."""
    optimizers = make_optimizers(
        model, schedule.kernel_rate, schedule.other_rate, schedule.backbone_share
    )
    first = _resume(model, optimizers, checkpoint) if checkpoint.exists() else 0
    last = round(until * schedule.steps)
    saved_at, mean_loss = time.monotonic(), None
    model.train()
    torch.set_flush_denormal(True)  # Dead channels give these, and Intel CPUs are slow at them.
    bar = tqdm(range(first, last), "training", total=schedule.steps, initial=first, mininterval=2)
    for step in bar:
        done = step / schedule.steps
        share = min((step + 1) / (WARM_UP * schedule.steps), 1.0) * (1 - done)
        for group in (group for optimizer in optimizers for group in optimizer.param_groups):
            group["lr"] = share * group["peak"]
        # Seeding by step makes a resumed run draw the batches of an unbroken one.
        random = np.random.default_rng([schedule.seed, step])
        torch.manual_seed(int(random.integers(2**31)))
        model.zero_grad()
        loss = batch_loss(random, done)
        loss.backward()
        for optimizer in optimizers:
            optimizer.step()
        mean_loss = loss.item() if mean_loss is None else 0.98 * mean_loss + 0.02 * loss.item()
        bar.set_postfix(loss=f"{mean_loss:.3f}", refresh=False)
        if step + 1 == last or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            states = [optimizer.state_dict() for optimizer in optimizers]
            with replacing(checkpoint) as draft, draft.open("wb") as file:
                torch.save(
                    {"step": step + 1, "model": model.state_dict(), "optimizers": states}, file
                )
            saved_at = time.monotonic()
    model.eval()


def _resume(model: nn.Module, optimizers: list[torch.optim.Optimizer], checkpoint: Path) -> int:
    state = torch.load(checkpoint, map_location="cpu")
    try:
        model.load_state_dict(state["model"])
    except RuntimeError as error:
        raise GaitError(
            f"{checkpoint} is from another network or other people: choose a new --out"
        ) from error
    for optimizer, saved in zip(optimizers, state["optimizers"], strict=True):
        optimizer.load_state_dict(saved)
    return int(state["step"])

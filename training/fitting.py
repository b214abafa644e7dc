"""What the two networks that see have in common: flags, the loop, checkpoints and export."""

import argparse
import copy
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import torch
from tqdm import trange

_REPORT_EVERY = 500


def parse_flags(
    description: str | None, *, steps: int, rate: float, out: Path
) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="where the pictures were drawn")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--rate", type=float, default=rate)
    parser.add_argument("--start", type=Path, help="a checkpoint to go on from")
    parser.add_argument("--checkpoint", type=Path, help="where to save one")
    parser.add_argument("--out", type=Path, default=out)
    return parser.parse_args()


class Fitting:
    def __init__(self, build: Callable[[], torch.nn.Sequential], flags: argparse.Namespace) -> None:
        cv2.setNumThreads(1)
        torch.manual_seed(0)
        torch.set_flush_denormal(True)
        self._flags, self.device = flags, "cuda" if torch.cuda.is_available() else "cpu"
        self.model = build().to(self.device, memory_format=torch.channels_last)
        if flags.start:
            self.model.load_state_dict(torch.load(flags.start))

    def run(
        self,
        batch: Callable[[], tuple[torch.Tensor, torch.Tensor]],
        losses: Callable[[torch.Tensor, torch.Tensor], torch.Tensor],
        optimisers: Sequence[torch.optim.Optimizer],
        pace: Callable[[int], float],
        export: Callable[[torch.nn.Sequential, Path], None],
    ) -> None:
        """`losses` are added up, and `pace` gives each step's share of the learning rate."""
        flags, model, recent = self._flags, self.model, []
        schedules = [torch.optim.lr_scheduler.LambdaLR(each, pace) for each in optimisers]
        for step in (progress := trange(1, flags.steps + 1, mininterval=30)):
            inputs, labels = batch()
            outputs = model(inputs.to(self.device, memory_format=torch.channels_last))
            parts = losses(outputs, labels.to(self.device))
            model.zero_grad()
            parts.sum().backward()
            for each in (*optimisers, *schedules):
                each.step()
            recent.append(parts.detach())
            if step % _REPORT_EVERY == 0 or step == flags.steps:
                progress.write(
                    f"{step}: losses {torch.stack(recent).mean(0).cpu().numpy().round(4)}"
                )
                recent.clear()
                plain = copy.deepcopy(model).to(memory_format=torch.contiguous_format)
                export(plain.cpu().eval(), flags.out)
                if flags.checkpoint:
                    torch.save(model.state_dict(), flags.checkpoint)


def write_onnx(model: torch.nn.Module, example: torch.Tensor, path: Path) -> None:
    """In an operator set that Debian 12's OpenCV runs."""
    torch.onnx.export(model, (example,), path, opset_version=11, dynamo=False)

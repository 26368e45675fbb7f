"""GaitSet with what surrounds it in training: the facing template, a neck and the losses."""

from torch import Tensor, nn
from torch.nn import functional

from gait_common.training.losses import CosineClassifier, batch_all_triplet
from gait_identifier.training.facing import FaceOneWay
from gait_identifier.training.network import GaitSet
from gait_identifier.training.presets import GaitSetConfig


class GaitLearner(nn.Module):
    def __init__(self, config: GaitSetConfig, people: int) -> None:
        super().__init__()
        self.facing = FaceOneWay()
        self.network = GaitSet(config)
        parts, values = self.network.parts, config.part_values
        self.neck = nn.BatchNorm1d(parts * values, affine=False)
        self.classifier = CosineClassifier(parts, values, people, scale=12.0, margin=0.0)

    def forward(self, sets: Tensor, people: Tensor) -> Tensor:
        parts = self.network(self.facing(sets))
        centred = self.neck(parts.flatten(1)).view_as(parts)
        triplet = batch_all_triplet(functional.normalize(centred, dim=2), people)
        loss: Tensor = 2.0 * triplet + 0.25 * self.classifier(centred, people)
        return loss

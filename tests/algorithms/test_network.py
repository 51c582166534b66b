import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from explorer import ExplorerError
from explorer.algorithms.network.layers import Lookup, Weights
from explorer.algorithms.network.losses import loss_of
from explorer.algorithms.network.network import Examples, Network
from explorer.algorithms.network.optimisers import Optimiser
from explorer.algorithms.network.options import ACTIVATIONS, OPTIMISERS, NetworkOptions
from explorer.monitor import Monitor

random = np.random.default_rng(0)
DENSE, CLASSES = random.normal(size=(7, 6)), random.integers(0, 3, 7)
XOR = Examples(
    np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 8, np.float32), np.array([0, 1, 1, 0] * 8)
)


def check_gradients(network, inputs, targets, *, learning=True):
    def loss():
        scores = network.forward(inputs, np.random.default_rng(1) if learning else None)
        return loss_of(network.options.loss, scores, targets)

    def numerical(values):
        slopes = np.zeros(values.shape)
        for place in np.ndindex(values.shape):
            for step in (1e-6, -1e-6):
                values[place] += step
                slopes[place] += loss()[0].sum() / (2 * step)
                values[place] -= step
        return slopes

    for each in network.weights:
        each.values = np.random.default_rng(each.values.size).uniform(0.1, 1, each.values.shape)
        each.values *= (
            np.random.default_rng(2).choice([-1, 1], each.values.shape) if each.is_penalised else 1
        )
    to_input = network.backward(loss()[1])
    learnt = [each for each in network.weights if each.gradient is not None]
    assert len(learnt) >= 2
    for each in learnt:
        found = np.zeros(each.values.shape)
        found[each.rows] = each.gradient
        assert found == pytest.approx(numerical(each.values), abs=1e-5)
    if to_input is not None:
        assert to_input == pytest.approx(numerical(inputs), abs=1e-5)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_each_activations_gradient(activation):
    options = NetworkOptions(hidden=(4, 3), activation=activation)
    check_gradients(Network(6, 3, options, 1), DENSE.copy(), CLASSES)


@pytest.mark.parametrize("loss", ["cross-entropy", "squared", "hinge"])
@pytest.mark.parametrize("targets", [CLASSES, DENSE[:, :3] > 0])
def test_each_losss_gradient_with_sparse_input(loss, targets):
    inputs = csr_array(DENSE * (DENSE > 0.3) * [1, 1, 0, 1, 1, 1])
    check_gradients(Network(6, 3, NetworkOptions(hidden=(4,), loss=loss), 1), inputs, targets)


@pytest.mark.parametrize("learning", [True, False])
def test_the_gradients_of_dropout_and_batch_normalisation(learning):
    options = NetworkOptions(hidden=(4,), activation="tanh", dropout=0.4, batch_norm=True)
    check_gradients(Network(6, 3, options, 1), DENSE.copy(), CLASSES, learning=learning)


def test_the_gradient_of_embeddings():
    network = Network(
        4, 3, NetworkOptions(hidden=(4,), activation="tanh"), 1, Lookup(np.ones((5, 2)))
    )
    check_gradients(network, np.random.default_rng(0).integers(0, 4, (7, 2)), CLASSES)


def test_the_losses_values():
    scores, right = np.array([[1.0, 2.5, 2.0]]), np.array([2])
    found = [
        loss_of(name, scores.copy(), right)[0][0] for name in ("cross-entropy", "squared", "hinge")
    ]
    assert found == pytest.approx([np.log(np.exp(scores).sum()) - 2, (1 + 6.25 + 1) / 2, 1.5])


def stepped(gradients, **options):
    weights = Weights(np.zeros(3))
    optimiser = Optimiser(NetworkOptions(rate=0.1, **options), [weights])
    optimiser.begin_epoch(0)
    for weights.gradient in gradients:
        optimiser.step()
    return weights.values


def test_adam_and_momentum_are_scikit_learns():
    values = [np.zeros(3)], [np.zeros(3)]
    peers = AdamOptimizer(values[0], 0.1), SGDOptimizer(values[1], 0.1, nesterov=False)
    for name, peer, own in zip(("adam", "sgd"), peers, values, strict=True):
        for gradient in DENSE[:, :3]:
            peer.update_params(own, [gradient])
        assert stepped(DENSE[:, :3], optimiser=name) == pytest.approx(own[0])


def test_the_other_optimisers_two_steps_by_hand():
    first = 3 * (1e-6 / (0.45 + 1e-6)) ** 0.5
    expected = {
        "adagrad": 1 + 4 / 5,
        "rmsprop": 3 / 0.9**0.5 + 4 / 2.41**0.5,
        "adadelta": first + 4 * ((0.05 * first**2 + 1e-6) / (0.4275 + 0.8 + 1e-6)) ** 0.5,
        "nadam": 1.9 + (0.9 * 0.67 + 0.4) / 0.19 / (0.024991 / 0.001999) ** 0.5,
    }
    for name, distance in expected.items():
        found = stepped([np.full(3, 3.0), np.full(3, 4.0)], optimiser=name)
        assert found == pytest.approx(-0.1 * distance, rel=1e-5), name


@pytest.mark.parametrize(
    ("annealing", "share"), [("step", 1 / 2), ("exponential", 8**-0.5), ("inverse", 0.4)]
)
def test_annealing(annealing, share):
    optimiser = Optimiser(NetworkOptions(rate=1, annealing=annealing, half_life=2), [])
    optimiser.begin_epoch(3)
    assert optimiser.rate == pytest.approx(share)


def trained(**options):
    usual = {"hidden": (16,), "activation": "tanh", "batch": 4, "epochs": 120, "patience": 0}
    network = Network(2, 2, NetworkOptions(**usual | options), 1)
    return network, network.train(XOR, XOR, Monitor())


@pytest.mark.parametrize(
    "options",
    [
        *({"optimiser": name} for name in OPTIMISERS),
        *({"start": name, "scale": 0.5} for name in ("he", "uniform", "scale")),
        {"updates": "online", "easy_first": True, "epochs": 40},
        {"updates": "batch", "rate": 0.05, "batch_norm": True},
    ],
    ids=str,
)
def test_xor_is_learnt(options):
    assert trained(**options)[1][-1].validation_accuracy == 1


def test_zeros_stay_symmetric_and_a_step_stops_the_gradient():
    hidden = trained(start="zeros", activation="sigmoid", epochs=5)[0].weights[0].values
    assert np.ptp(hidden, axis=1) == pytest.approx(0, abs=1e-6)
    before, after = (trained(activation="step", epochs=n)[0].weights[0].values for n in (1, 5))
    assert (before == after).all()


def test_l2_and_max_norm_hold_the_weights_in():
    free, decayed, bound = (
        np.linalg.norm(trained(**options)[0].weights[0].values, axis=0).max()
        for options in ({}, {"l2": 0.05}, {"max_norm": 0.7})
    )
    assert decayed < free / 2
    assert bound == pytest.approx(0.7, abs=1e-4)


def test_early_stopping_returns_to_the_best_epoch():
    network = Network(2, 2, NetworkOptions(rate=0.05, patience=3, batch=4), 1)
    history = network.train(XOR, flipped := XOR._replace(targets=1 - XOR.targets), Monitor())
    loss = loss_of("cross-entropy", network.forward(flipped.inputs), flipped.targets)[0].mean()
    assert len(history) == 4
    assert loss == pytest.approx(history[0].validation_loss, rel=1e-5)


def test_a_diverging_loss_says_what_to_change():
    with pytest.raises(ExplorerError, match=r"diverged in epoch 1.*Lower the rate"):
        trained(optimiser="sgd", rate=50, loss="squared", activation="relu")


def test_sgd_gets_its_turn_when_adam_stops_gaining():
    network = Network(2, 2, NetworkOptions(optimiser="adam-sgd", rate=0.02, patience=3, batch=4), 1)
    assert len(network.train(XOR, XOR._replace(targets=1 - XOR.targets), Monitor())) == 7

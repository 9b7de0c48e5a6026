import numpy as np
import pytest
from pytest import approx

from lsq_widgets import DataError, load_dataset, measure_resistor


def test_the_lessons_resistor_never_changes():
    data = load_dataset(" Resistor")
    assert data.x.tolist() == [k / 2 for k in range(11)]
    assert data.y.tolist() == [-1.38, 0.06, 2.48, 2.01, 5.64, 6.01, 6.65, 6.91, 8.94, 8.31, 10.26]
    assert data.sigma.tolist() == [1] * 11


def test_a_seed_repeats_an_experiment_and_no_seed_makes_a_new_one():
    assert measure_resistor(5).y.tolist() == measure_resistor(np.int64(5)).y.tolist()
    assert measure_resistor().y.tolist() != measure_resistor().y.tolist()


@pytest.mark.parametrize("noise", [3, 0.5, 0.001])
def test_the_readings_scatter_as_their_error_bars_say(noise):
    data = measure_resistor(0, readings=5000, noise=noise, resistance=4.7)
    errors = (data.y - 4.7 * data.x) / data.sigma
    assert (errors.mean(), errors.std()) == approx((0, 1), abs=0.04)


@pytest.mark.parametrize("setting", [{"readings": 1}, {"readings": 2.5}, {"noise": 0}])
def test_impossible_experiments(setting):
    with pytest.raises(DataError, match=next(iter(setting))):
        measure_resistor(**setting)


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(DataError, match="“galilei”.*galileo, planets"):
        load_dataset("galilei")


def test_one_cell_cannot_spoil_the_data_for_the_next():
    with pytest.raises(ValueError, match="read-only"):
        load_dataset("example1").y[0] = 0

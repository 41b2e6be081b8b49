"""The logistic reference against mpmath, SciPy, scikit-learn and published fits."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import COURSE, reference
from scipy.optimize import approx_fprime
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

logistic = reference("logistic")


@given(st.floats(-700, 1000), st.sampled_from([0, 1]))
def test_sigmoid_and_cost_keep_their_digits_far_from_zero(z, y):
    with mpmath.workdps(60):
        p = 1 / (1 + mpmath.exp(-z))
        cost = mpmath.log1p(mpmath.exp(-z if y else z))
    assert logistic.sigmoid(z) == pytest.approx(float(p), rel=1e-14, abs=0)
    assert logistic.element_cost(z, y, 1.0, 0.0) == pytest.approx(
        float(cost), rel=1e-14, abs=1e-300
    )


def test_cost_gradient_fit_and_labels_on_real_data():
    features, y = load_breast_cancer(return_X_y=True)
    x = (features[:, 0] - features[:, 0].mean()) / features[:, 0].std()

    def loss(line):
        return log_loss(y, 1 / (1 + np.exp(-line[0] * x - line[1])))

    assert logistic.cost(x, y, -0.7, 0.2) == pytest.approx(loss([-0.7, 0.2]))
    assert logistic.gradient(x, y, -0.7, 0.2) == pytest.approx(
        approx_fprime([-0.7, 0.2], loss), abs=1e-6
    )
    model = LogisticRegression(C=1e12, tol=1e-12).fit(x[:, None], y)
    a, b = logistic.train(x, y, learning_rate=4, threshold=1e-9)
    assert (a, b) == pytest.approx((model.coef_[0, 0], model.intercept_[0]), rel=1e-5)
    assert np.array_equal(logistic.predict(x, a, b), model.predict(x[:, None]))


def test_the_challenger_fit_has_the_published_coefficients():
    t, y = COURSE.module("lessons.logistic.data").challenger()
    a, b = logistic.train((t - t.mean()) / t.std(), y, learning_rate=1, threshold=1e-10)
    assert (round(a / t.std(), 4), round(b - a * t.mean() / t.std(), 4)) == (-0.2322, 15.0429)

//! What goes on inside each robot of a team in each step: its wheels, grip, sensors and neurons.

use super::controller_file::type_name;
use crate::recording::{Channel, SignalSink};
use morphevo_engine::neural::settling::{Circuit, Network};
use morphevo_engine::planar::{Controller, World};

/// Steps `world` to its end, and gives `sink` its signals after each step.
pub(super) fn emit(mut world: World, controller: &Controller, sink: &mut dyn SignalSink) {
    let (robots, steps) = (world.arena().robots as usize, world.arena().steps);
    let channels: Vec<Channel> = (1..=robots).flat_map(|it| channels(controller, it)).collect();
    if !sink.begin(&channels, steps, super::recorder::time_step(world.arena())) {
        return;
    }
    let hidden = HiddenNeurons::new(&controller.network);
    let mut before = world.state();
    while world.ending().is_none() {
        world.advance(1);
        let after = world.state();
        if sink.wants(after.step) {
            let mut values = Vec::with_capacity(channels.len());
            for (robot, wheels) in world.wheels().into_iter().enumerate() {
                let grip = after.robots[robot].grip;
                // A holder follows the carrying rule, and its sensors may not have been read.
                let is_free = grip.is_none() && before.robots[robot].grip.is_none();
                let readings: Vec<Option<f32>> = (0..controller.sensors.len())
                    .map(|sensor| world.reading(robot, sensor).filter(|_| is_free))
                    .collect();
                let neurons = hidden.values(&readings).into_iter().map(|it| it.filter(|_| is_free));
                values.extend(wheels);
                values.push(grip.map_or(0.0, |grip| grip.block as f32 + 1.0));
                values.extend(
                    readings.iter().copied().chain(neurons).map(|it| it.unwrap_or(f32::NAN)),
                );
            }
            sink.sample(after.step, &values);
        }
        before = after;
    }
}

fn channels(controller: &Controller, robot: usize) -> impl Iterator<Item = Channel> {
    let sensors = (controller.sensors.iter().zip(1..))
        .map(|(sensor, number)| format!("sensor_{number}_{}", type_name(sensor)));
    let hidden = (1..=controller.network.hidden).map(|number| format!("hidden_{number}"));
    let signals = ["left_wheel", "right_wheel", "holds"].map(str::to_owned);
    (signals.into_iter().chain(sensors).chain(hidden)).map(move |signal| Channel {
        object: format!("robot {robot}"),
        signal,
        unit: "",
    })
}

/// The solver keeps only what reaches the wheels. A network has no memory, so its hidden neurons
/// can be worked out again from the readings.
struct HiddenNeurons {
    /// It has every neuron as an output.
    circuit: Circuit,
    /// The sensors that each hidden neuron depends on.
    needs: Vec<Vec<usize>>,
}

impl HiddenNeurons {
    fn new(network: &Network) -> Self {
        let (first, neurons) = (1 + network.inputs, network.outputs + network.hidden);
        let needs = |slot: u32| {
            // The same network with this neuron in the place of the first output, and no other.
            let swap = |it| {
                if it == slot {
                    first
                } else if it == first {
                    slot
                } else {
                    it
                }
            };
            let mut alone = Network { outputs: 1, hidden: neurons - 1, ..network.clone() };
            alone.links.iter_mut().for_each(|it| (it.from, it.to) = (swap(it.from), swap(it.to)));
            let circuit = Circuit::new(&alone);
            (0..network.inputs as usize).filter(|&sensor| circuit.reads(sensor)).collect()
        };
        Self {
            circuit: Circuit::new(&Network { outputs: neurons, hidden: 0, ..network.clone() }),
            needs: (first + network.outputs..first + neurons).map(needs).collect(),
        }
    }

    /// After the last pass. A neuron that depends on a sensor with no reading has no value.
    fn values(&self, readings: &[Option<f32>]) -> Vec<Option<f32>> {
        let inputs: Vec<f32> = readings.iter().map(|reading| reading.unwrap_or(0.0)).collect();
        let neurons = self.circuit.evaluate(&inputs);
        let value = |(&value, needs): (&f32, &Vec<usize>)| {
            needs.iter().all(|&sensor| readings[sensor].is_some()).then_some(value)
        };
        neurons[neurons.len() - self.needs.len()..].iter().zip(&self.needs).map(value).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use morphevo_engine::neural::settling::Link;

    #[test]
    fn a_hidden_neuron_has_its_value_unless_it_needs_a_sensor_that_was_not_read() {
        let link = |from, to, weight| Link { from, to, weight };
        let links = vec![link(1, 5, 0.5), link(5, 3, 1.0), link(2, 6, 1.0)];
        let network =
            Network { inputs: 2, outputs: 2, hidden: 2, links, activation: Default::default() };
        let values = HiddenNeurons::new(&network).values(&[Some(0.4), None]);
        let expected = 1.0 / (1.0 + libm::expf(-4.9 * 0.5 * 0.4));
        assert!((values[0].unwrap() - expected).abs() < 1e-6 && values[1].is_none(), "{values:?}");
    }
}

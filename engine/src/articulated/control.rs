//! Sensors, brains and motor commands.

use super::components::{Columns, Turn};
use super::rays::{Ray, Scenery};
use super::rig::Rig;
use super::step::Constants;
use super::{Environment, Mount, PositionServos, Sensor, Trial};
use crate::Random;
use crate::lanes::{Lanes, Vec3, copy_lane};
use crate::neural::recurrent::Networks;
use bytemuck::Zeroable;

/// A target speed below this is taken as zero, in rad/s.
const DEAD_BAND: f32 = 1e-5;

pub(super) struct Controllers<L: Lanes> {
    pub networks: Networks<L>,
    /// Each slot's target speed in this step.
    pub targets: Vec<L>,
    /// Whether commands come from [`Self::drive`], so that a tick only senses.
    pub is_driven: bool,
    scenery: Scenery,
    wirings: Vec<Wiring>,
    /// Slot `k` holds each lane's `k`th infrared sensor, and likewise for light.
    infrared: Vec<RaySensors<L>>,
    light: Vec<RaySensors<L>>,
}

/// How one lane's brain meets its body.
struct Wiring {
    /// The first input of each IMU.
    imus: Vec<usize>,
    inputs: usize,
    /// Each motor's slot and neuron.
    motors: Vec<(usize, usize)>,
    noise_seed: u64,
    /// The steps that its trial took before this pack's first.
    head_start: u32,
}

impl Wiring {
    fn noise(&self, purpose: &str, step: u32) -> Random {
        Random::stream(self.noise_seed, purpose, (step + self.head_start).into(), 0)
    }

    /// Commands the motors from the `output` for each, given by its number and its neuron.
    #[inline(always)]
    fn command<L: Lanes>(
        &self,
        turns: &mut [Turn<L>],
        lane: usize,
        step: u32,
        level: f64,
        output: impl Fn(usize, usize) -> f32,
    ) {
        let mut noise = (level > 0.0).then(|| self.noise("motor noise", step));
        for (motor, &(slot, neuron)) in self.motors.iter().enumerate() {
            let error = noise.as_mut().map_or(0.0, |noise| noise.between(-level, level));
            let output = output(motor, neuron) * (1.0 + error as f32);
            turns[slot].command.set_lane(lane, 2.0 * output.within(0.0, 1.0) - 1.0);
        }
    }
}

struct RaySensors<L: Lanes> {
    /// In the carrying body's frame.
    ray: Ray<L>,
    /// The lanes that have this sensor, each with its body and input.
    users: Vec<(usize, usize, usize)>,
}

impl<L: Lanes> Controllers<L> {
    pub fn new(trials: &[&Trial], rigs: &[Rig], slots: usize, environment: &Environment) -> Self {
        let (mut wirings, mut infrared, mut light) = (Vec::new(), Vec::new(), Vec::new());
        for (lane, (trial, rig)) in trials.iter().zip(rigs).enumerate() {
            let motor_of =
                |(slot, body): (usize, &super::Body)| Some((slot, body.joint?.motor?.neuron));
            let motors = trial.model.bodies.iter().enumerate().filter_map(motor_of).collect();
            let noise_seed = trial.noise_seed;
            let mut wiring =
                Wiring { imus: Vec::new(), inputs: 0, motors, noise_seed, head_start: 0 };
            for sensor in &trial.model.sensors {
                match sensor {
                    Sensor::Imu => wiring.imus.push(wiring.inputs),
                    Sensor::Infrared(mount) => {
                        RaySensors::add(&mut infrared, lane, rig, mount, wiring.inputs)
                    }
                    Sensor::Light(mount) => {
                        RaySensors::add(&mut light, lane, rig, mount, wiring.inputs)
                    }
                }
                wiring.inputs += sensor.inputs();
            }
            wirings.push(wiring);
        }
        let brains: Vec<_> = trials.iter().map(|trial| &trial.model.brain).collect();
        Self {
            networks: Networks::new(&brains),
            targets: vec![L::zero(); slots],
            is_driven: false,
            scenery: Scenery::new(environment),
            wirings,
            infrared,
            light,
        }
    }

    /// A servo aims to undo a fixed share of its error in each step. Before the brain's first tick,
    /// every command is 0.
    #[inline(always)]
    pub fn aim_motors(&mut self, columns: &mut Columns<L>, constants: &Constants) {
        for ((target, hinge), turn) in
            self.targets.iter_mut().zip(columns.hinges).zip(columns.turns.iter())
        {
            let servo = (turn.command * hinge.reach - turn.angle) * constants.servo_rate;
            let wanted =
                hinge.reach.at_least(L::zero()).select(servo, turn.command * hinge.max_speed);
            let speed = wanted.within(-hinge.max_speed, hinge.max_speed);
            *target = speed.magnitude().above(L::splat(DEAD_BAND)).keep(speed);
        }
        if let Some(servos) = constants.position_servos {
            self.aim_position_servos(columns, servos, constants.time_step);
        }
    }

    /// With an armature A and damping d, the step is (M + A + h d) Δs = h τ, for the torque τ at its
    /// start. That is the free motion of a motor whose target is its present speed.
    #[inline(always)]
    fn aim_position_servos(&mut self, columns: &mut Columns<L>, servos: PositionServos, step: f32) {
        for ((target, hinge), turn) in
            self.targets.iter_mut().zip(columns.hinges).zip(columns.turns.iter_mut())
        {
            let error = turn.command.mul_sub(hinge.reach, turn.angle);
            let torque = error * servos.stiffness as f32 - turn.speed * servos.damping as f32;
            let impulse = torque.within(-hinge.max_torque, hinge.max_torque) * step;
            turn.impulse = hinge.is_sprung.select(impulse, turn.impulse);
            *target = hinge.is_sprung.select(turn.speed, *target);
        }
    }

    /// Reads the sensors, ticks the brains and commands the motors, after step number `step`.
    /// `imu` is the acceleration less gravity and the spin, in world axes.
    #[inline(always)]
    pub fn think(
        &mut self,
        columns: &mut Columns<L>,
        imu: [Vec3<L>; 2],
        step: u32,
        constants: &Constants,
    ) {
        self.sense(columns, imu);
        if constants.sensor_noise > 0.0 {
            self.add_sensor_noise(step, constants.sensor_noise);
        }
        if self.is_driven {
            return;
        }
        let time = columns.whole.clock + step as f32 * constants.time_step;
        self.networks.tick(time, constants.tick_time());
        let outputs = self.networks.outputs();
        for (lane, wiring) in self.wirings.iter().enumerate() {
            let output = |_, neuron: usize| outputs[neuron].lane(lane);
            wiring.command(columns.turns, lane, step, constants.motor_noise, output);
        }
    }

    /// Commands a lane's motors after step number `step`, as if their neurons had given `outputs`.
    pub fn drive(
        &self,
        columns: &mut Columns<L>,
        lane: usize,
        outputs: &[f32],
        step: u32,
        constants: &Constants,
    ) {
        let output = |motor: usize, _| outputs[motor];
        self.wirings[lane].command(columns.turns, lane, step, constants.motor_noise, output);
    }

    /// The steps that a lane's trial took before this pack's first.
    #[inline(always)]
    pub fn head_start(&self, lane: usize) -> u32 {
        self.wirings[lane].head_start
    }

    /// Takes over a lane's trial from the `old` pack, with its noise and its latest inputs.
    pub fn carry_over(&mut self, old: &Self, lane: usize, head_start: u32) {
        let wiring = &mut self.wirings[lane];
        (wiring.noise_seed, wiring.head_start) = (old.wirings[lane].noise_seed, head_start);
        for (input, old) in self.networks.inputs_mut().iter_mut().zip(old.networks.inputs()) {
            input.set_lane(lane, old.lane(lane));
        }
    }

    #[inline(always)]
    fn sense(&mut self, columns: &Columns<L>, [acceleration, spin]: [Vec3<L>; 2]) {
        let (inputs, root) = (self.networks.inputs_mut(), &columns.placed[0].rotation);
        let readings = [root.to_local(acceleration).to_array(), root.to_local(spin).to_array()];
        for (lane, wiring) in self.wirings.iter().enumerate() {
            for &first in &wiring.imus {
                for (input, reading) in inputs[first..].iter_mut().zip(readings.as_flattened()) {
                    input.set_lane(lane, reading.lane(lane));
                }
            }
        }
        for sensors in &self.infrared {
            sensors.store(self.scenery.infrared(columns, sensors.place(columns)), inputs);
        }
        for sensors in &self.light {
            sensors.store(self.scenery.light(columns, sensors.place(columns)), inputs);
        }
    }

    fn add_sensor_noise(&mut self, step: u32, level: f64) {
        for (lane, wiring) in self.wirings.iter().enumerate() {
            let mut noise = wiring.noise("sensor noise", step);
            for input in &mut self.networks.inputs_mut()[..wiring.inputs] {
                input.set_lane(lane, input.lane(lane) * (1.0 + level * noise.normal()) as f32);
            }
        }
    }
}

impl<L: Lanes> RaySensors<L> {
    fn add(slots: &mut Vec<Self>, lane: usize, rig: &Rig, mount: &Mount, input: usize) {
        let index =
            slots.iter().take_while(|slot| slot.users.iter().any(|user| user.0 == lane)).count();
        if index == slots.len() {
            slots.push(Self {
                ray: Ray { start: Vec3::zeroed(), direction: Vec3::zeroed() },
                users: Vec::new(),
            });
        }
        let (slot, axes) = (&mut slots[index], rig.bodies[mount.body].axes);
        slot.ray.start.set_lane(lane, axes.to_local(mount.position).into());
        slot.ray.direction.set_lane(lane, (axes.rotation.inverse() * mount.direction).into());
        slot.users.push((lane, mount.body, input));
    }

    #[inline(always)]
    fn place(&self, columns: &Columns<L>) -> Ray<L> {
        let mut frame = columns.placements[0].frame;
        for &(lane, body, _) in &self.users {
            copy_lane::<L, _>(&mut frame, lane, &columns.placements[body].frame, lane);
        }
        Ray {
            start: frame.position + frame.rotation.rotate(self.ray.start),
            direction: frame.rotation.rotate(self.ray.direction),
        }
    }

    #[inline(always)]
    fn store(&self, readings: L, inputs: &mut [L]) {
        for &(lane, _, input) in &self.users {
            inputs[input].set_lane(lane, readings.lane(lane));
        }
    }
}

import { expect } from 'chai';
import { StreamedTrajectory } from '../../src/cli/output/trajectory-csv.js';
import { parseAxis } from '../../src/lab/sweeps/parse-axis.js';
import { gridOf } from '../../src/lab/sweeps/grid.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { rowsOfCsv, scratchCli } from '../support/scratch-cli.js';
import { sharedCluster } from '../support/shared-cluster.js';

describe('mechanisms on the command line', () => {
  const { pendulum, write, read } = scratchCli();

  it("runs to a summary, a CSV and a plot that have the cart, and keeps the cart's name as text", async () => {
    const cart = '=a,"b"';
    const carts = [{ id: cart, velocity: 50, maxPosition: 20 }];
    write('crane.json', { maxTime: 1, carts, pendulums: [{ cart }, { parent: 0 }] });
    const summary = expectSuccess(await pendulum('run crane.json --csv c.csv --rate 1 --figure c.svg --pendulum 1'));
    expect(summary)
      .to.match(/=a,"b" +20\.000 +0\.000/)
      .and.include('and its end stop')
      .and.include('Ran 2 pendulums and 1 cart for');
    expect(read('c.csv').split('\n').slice(0, 3)).to.eql([
      'time,id,angle,angularVelocity,x,y,cart,position,velocity',
      '0,1,0,0,0,-50,,,',
      `0,,,,,,"'=a,""b""",0,50`,
    ]);
    expect(read('c.svg')).to.include('>collisions<');
  });

  it("sweeps a cart's force and a spring's stiffness", async () => {
    write('both.json', {
      maxTime: 3,
      carts: [{ id: 'a.b', mass: 2 }],
      pendulums: [{ angle: 1e-4 }],
      springs: [{ pendulum: 0, anchor: { x: 100, y: 0 }, stiffness: 1 }],
    });
    const line =
      'sweep both.json --vary cart.a.b.force=1N..2N:1N --vary spring.stiffness=0.1N/cm..20N/m:10N/m --jobs 1';
    const rows = rowsOfCsv(expectSuccess(await pendulum(line)));
    expect(rows.map(({ cart }) => cart)).to.eql(Array(4).fill(['', 'a.b']).flat());
    for (const { cart, finalPosition, period, 'cart.a.b.force': force, 'spring.stiffness': stiffness } of rows) {
      if (cart) expect(+finalPosition).to.be.closeTo(225 * force, 1e-9);
      else expect(+period).to.be.closeTo((2 * Math.PI) / Math.sqrt(9.81 / 0.5 + +stiffness), 1e-8);
    }
  });

  it('refuses to sweep what is not there', () => {
    const sweep = (text) => () => gridOf({ carts: [{ id: 'a' }] }, [parseAxis(text)]);
    expect(sweep('cart.b.force=1')).to.throw('there is no cart "b"');
    expect(sweep('spring.stiffness=1')).to.throw('there is no spring');
    const tied = { pendulums: [{}], springs: [{ pendulum: 0, anchor: { x: 100, y: 0 } }] };
    expect(() => gridOf(tied, [parseAxis('stiffness=1')])).to.throw('write spring.stiffness');
    expect(sweep('angle=1')).to.throw('there is no pendulum');
  });

  it("gives a past range's CSV the columns of its first sample", () => {
    const csv = new StreamedTrajectory();
    const sample = { time: 2, pendulums: [], carts: [{ id: 'c', position: 3, velocity: 4 }] };
    expect([...csv.linesOf(sample), ...csv.linesOf(sample)]).to.eql([
      'time,id,angle,angularVelocity,x,y,cart,position,velocity',
      '2,,,,,,c,3,4',
      '2,,,,,,c,3,4',
    ]);
  });

  it('drives carts on a cluster, and over REST', async () => {
    const cluster = await sharedCluster();
    const simulation = 'carts';
    const call = (method, request = {}) => cluster.master.call(method, { simulation, ...request });
    const attempt = (line) => cluster.pendulum(...line.split(' '), '--simulation', simulation);
    await call('CreateSimulation', { scenario: { carts: [{ id: 'free', mass: 1 }, { id: 'servo' }] } });
    try {
      await call('Start', { manual: true });
      expectSuccess(await attempt('set-cart free --mass 2kg'));
      const shown = expectSuccess(
        await attempt('step 1 --force free=1N --velocity servo=0.1m/s --acceleration servo=-2'),
      );
      expect(shown).to.match(/free +25\.000 +50\.000\n +servo +-90\.000 +-190\.000/);

      const body = JSON.stringify({ simulation, seconds: 1, carts: [{ cart: 'free', force: -1 }] });
      const { state } = await (
        await fetch(`${cluster.settings.gatewayUrl}/api/StepOnce`, { method: 'POST', body })
      ).json();
      expect(state.carts[0].position).to.be.closeTo(50, 1e-9);
      expect(state.carts[0].velocity).to.be.closeTo(0, 1e-9);

      const springs = [{ id: 's', pendulum: 0, otherPendulum: 1, stiffness: 1 }];
      await call('UpdateScenario', { pendulums: [{ id: 0 }, { id: 1, parent: 0 }], springs });
      expectSuccess(await attempt('set-spring s --anchor 30,0 --stiffness 8 --unset restLength'));
      expect(expectSuccess(await attempt('set 1 --unset parent --pivot-x 80'))).to.include('unset=parent');
      const events = [{ setCart: { cart: 'free', force: 0, unset: ['mass'] } }];
      const added = await fetch(`${cluster.settings.gatewayUrl}/api/AddEvents`, {
        method: 'POST',
        body: JSON.stringify({ simulation, events }),
      });
      expect((await added.json()).events[0].status).to.equal('executed');
      const scene = await call('GetScene');
      expect(scene.springs[0]).to.include({ stiffness: 8, restLength: 30 }).and.not.have.property('otherPendulum');
      expect(scene.carts[0]).not.to.have.property('mass');
    } finally {
      await call('DeleteSimulation');
    }
  });
});
